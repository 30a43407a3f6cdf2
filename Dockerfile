# One image for every service, the worker and the migration. See docs/reference/kubernetes.md.
ARG PYTHON_IMAGE=python:3.11-slim-bookworm
ARG RUST_IMAGE=rust:1.95-slim-bookworm

FROM ${RUST_IMAGE} AS rust

FROM ${PYTHON_IMAGE} AS wheel
RUN apt-get update && apt-get install --yes --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
ENV CARGO_HOME=/usr/local/cargo RUSTUP_HOME=/usr/local/rustup PATH=/opt/build/bin:/usr/local/cargo/bin:$PATH
WORKDIR /src
COPY requirements.txt .
RUN python3 -m venv /opt/build && pip install --no-cache-dir --constraint requirements.txt maturin
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/target \
    maturin build --release --locked --strip --target-dir /target --out /dist

FROM ${PYTHON_IMAGE} AS installed
COPY requirements.txt /
COPY --from=wheel /dist /dist
RUN python3 -m venv /opt/everwhen && \
    /opt/everwhen/bin/pip install --no-cache-dir --constraint /requirements.txt "$(echo /dist/*.whl)[openai,otlp,temporal]"
# Other Hugging Face names, or `none`.
ARG EMBEDDER=
ARG JUDGE=
ARG RERANKER=
RUN mkdir /opt/models && \
    EVERWHEN_EMBEDDER=${EMBEDDER} EVERWHEN_JUDGE=${JUDGE} EVERWHEN_RERANKER=${RERANKER} \
    EVERWHEN_MODEL_CACHE=/opt/models /opt/everwhen/bin/everwhen fetch-model && \
    chmod -R a+rX /opt/models

FROM ${PYTHON_IMAGE}
RUN useradd --uid 10001 --user-group --home-dir /data --no-create-home everwhen && \
    install --directory --owner everwhen --group everwhen --mode 700 /data
COPY --from=installed /opt/models /opt/models
COPY --from=installed /opt/everwhen /opt/everwhen
ARG EMBEDDER=
ARG JUDGE=
ARG RERANKER=
ENV PATH=/opt/everwhen/bin:$PATH \
    EVERWHEN_EMBEDDER=${EMBEDDER} EVERWHEN_JUDGE=${JUDGE} EVERWHEN_RERANKER=${RERANKER} \
    EVERWHEN_MODEL_CACHE=/opt/models EVERWHEN_DATA=/data EVERWHEN_HOST=0.0.0.0
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
EXPOSE 7410 7411
ENTRYPOINT ["everwhen"]
CMD ["serve"]
