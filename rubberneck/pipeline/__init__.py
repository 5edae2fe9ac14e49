"""Pipelines take each item as it is found."""

from rubberneck.pipeline.base import Pipeline, PipelineMiddleware
from rubberneck.pipeline.sqlite import SQLitePipeline
from rubberneck.pipeline.stream import READER_LEFT, StreamPipeline

__all__ = ["READER_LEFT", "Pipeline", "PipelineMiddleware", "SQLitePipeline", "StreamPipeline"]
