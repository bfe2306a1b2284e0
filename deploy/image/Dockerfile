# One image for every service. From the repository's root: docker build -f deploy/image/Dockerfile -t t3hex .
FROM python:3.11-slim-trixie AS base
# numba uses cached code only on the kind of CPU that it was compiled for, and any node may run the image.
ENV PATH=/opt/t3hex/bin:$PATH \
    NUMBA_CPU_NAME=generic \
    NUMBA_CACHE_DIR=/tmp/zen \
    COMPILED_ZEN=/opt/t3hex/zen \
    T3HEX_HOME=/tmp/home

FROM base AS build
WORKDIR /source
COPY . .
# py-rattler only fetches servers for `t3hex up`.
RUN python -m venv /opt/t3hex \
    && pip install --no-cache-dir --constraint constraints.txt . \
    && pip uninstall --yes py-rattler setuptools pip \
    && rm -r /opt/t3hex/lib/python3.11/site-packages/numba/tests
# Zen's network is several times as fast with AVX2. The entrypoint picks the build that its node can run.
RUN NUMBA_CACHE_DIR="$COMPILED_ZEN/generic" t3hex compile \
    && if grep -qw avx2 /proc/cpuinfo; then \
        NUMBA_CACHE_DIR="$COMPILED_ZEN/x86-64-v3" NUMBA_CPU_NAME=x86-64-v3 NUMBA_CPU_FEATURES=+avx2 t3hex compile; \
    fi
# The checkout may have been made with a strict umask, or with CRLF line ends.
RUN tr -d '\r' < deploy/image/entrypoint.sh > /opt/t3hex/entrypoint.sh && chmod -R a+rX /opt/t3hex

FROM base
# The base image has no bytecode for the standard library, and a read-only root could not keep any.
RUN python -m compileall -q -x "/(site-packages|test|tests)/" /usr/local/lib/python3.11
COPY --from=build /opt/t3hex /opt/t3hex
USER 10001:10001
EXPOSE 7733 7734 8733 9464
ENTRYPOINT ["/bin/sh", "/opt/t3hex/entrypoint.sh"]
CMD ["t3hex", "--help"]
