FROM python:3.11-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-rus \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY pyproject.toml requirements-dev.txt README.md LICENSE ./
COPY src src
RUN pip install --no-cache-dir --constraint requirements-dev.txt '.[all]' \
    # Open to any user, so that a container can run as the owner of the mounted files.
    && install -d -m 1777 /data /models

ENV ITOGI_HOME=/data ITOGI_MODELS=/models HOME=/data
USER 1000:1000
WORKDIR /meetings
ENTRYPOINT ["itogi"]
CMD ["--help"]
