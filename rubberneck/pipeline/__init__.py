"""Pipelines take each item as it is found."""

from rubberneck.pipeline.base import Pipeline, PipelineMiddleware
from rubberneck.pipeline.sqlite import SQLitePipeline
from rubberneck.pipeline.stream import StreamPipeline

__all__ = ["Pipeline", "PipelineMiddleware", "SQLitePipeline", "StreamPipeline"]
