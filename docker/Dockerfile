# The command line, for a Neo4j that NEO4J_URI names. Build it from the project's root:
#   docker build --file docker/Dockerfile --tag patterngraph .
FROM python:3.15-slim

COPY pyproject.toml README.md /source/
COPY patterngraph /source/patterngraph
COPY cypher /source/cypher
RUN pip install --no-cache-dir '/source[dask]' && install --directory --mode 1777 /cache /data

# Kernels are compiled for the processor that runs them, so a volume on /cache keeps them.
ENV NUMBA_CACHE_DIR=/cache/kernels HOME=/cache
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["patterngraph"]
CMD ["--help"]
