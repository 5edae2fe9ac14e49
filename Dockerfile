# Any Debian with Python 3.11 or later in its archive.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS python
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 tini \
    && rm -rf /var/lib/apt/lists/*

FROM python AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv
COPY . /source
RUN python3 -m venv /opt/rubberneck \
    && /opt/rubberneck/bin/pip install --no-cache-dir '/source[cloud,cluster,documents,fast,mcp,notify,parquet,postgres]'

FROM build AS build-browser
RUN /opt/rubberneck/bin/pip install --no-cache-dir '/source[browser]'

FROM python AS runtime
RUN useradd --create-home --uid 1000 rubberneck && install -d -o rubberneck /data
ENV PATH=/opt/rubberneck/bin:$PATH
WORKDIR /data
# Process 1 gets no signal that it has no handler for, and has to reap Chromium's children. tini does both.
ENTRYPOINT ["tini", "-s", "--", "rubberneck-yaml"]
CMD ["--help"]

FROM runtime AS browser
# Playwright's own Node.js needs libatomic.
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium fonts-liberation libatomic1 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build-browser /opt/rubberneck /opt/rubberneck
USER 1000

FROM runtime AS plain
COPY --from=build /opt/rubberneck /opt/rubberneck
USER 1000
