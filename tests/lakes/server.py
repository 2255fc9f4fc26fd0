"""A real S3 server, moto's, on loopback. It can be told to refuse requests, or to hang up."""

import logging
import os
import re
import socket
import threading
from contextlib import contextmanager
from unittest.mock import patch

from werkzeug.serving import make_server

KEY, SECRET, TOKEN = "AKIAOFTHETESTS", "hunter2secret", "hunter2token"


class Server:
    def __init__(self):
        from moto.moto_server.werkzeug_app import create_backend_app

        self._app = create_backend_app("s3")
        self._fault = None
        self.sent = 0  # Bytes.
        logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
        self.http = make_server("127.0.0.1", 0, self._answer, threaded=True)

    def _answer(self, request, start):
        line = f"{request['REQUEST_METHOD']} {request['PATH_INFO']} {request.get('HTTP_RANGE', '')}"
        if self._fault and (code := self._fault(line)):
            if code == "drop":
                request["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
            start("403 Forbidden", [("Content-Type", "application/xml")])
            # As S3 does, it quotes what was signed.
            signed = f"<AWSAccessKeyId>{KEY}</AWSAccessKeyId><CanonicalRequest>{TOKEN}"
            said = f"<Code>{code}</Code><Message>Refused.</Message>{signed}</CanonicalRequest>"
            return [f'<?xml version="1.0"?>\n<Error>{said}</Error>'.encode()]
        body = b"".join(self._app(request, start))
        self.sent += len(body)
        return [body]

    @contextmanager
    def failing(self, pattern, code, onwards=False):
        """Requests such as "PUT /bucket/key" get this error, or "drop". `onwards`, all do then."""

        def fault(line):
            if not re.search(pattern, line):
                return None
            if onwards:
                self._fault = lambda line: code
            return code

        self._fault = fault
        try:
            yield
        finally:
            self._fault = None


@contextmanager
def serving():
    """The server, with the environment set so that no client can look for any other."""
    server = Server()
    settings = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    settings |= {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.http.port}",
        "AWS_REGION": "us-east-1",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_SESSION_TOKEN": TOKEN,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    threading.Thread(target=server.http.serve_forever, args=[0.05], daemon=True).start()
    try:
        with patch.dict(os.environ, settings, clear=True):
            yield server
    finally:
        server.http.shutdown()


def upload(folder, bucket):
    """Make a bucket that holds the folder's files. Returns its address."""
    from pyarrow.fs import S3FileSystem

    client = S3FileSystem(
        endpoint_override=os.environ["AWS_ENDPOINT_URL"], allow_bucket_creation=True
    )
    client.create_dir(bucket)
    for file in filter(lambda each: each.is_file(), folder.rglob("*")):
        key = f"{bucket}/{file.relative_to(folder).as_posix()}"
        with client.open_output_stream(key, compression=None) as stream:
            stream.write(file.read_bytes())
    return f"s3://{bucket}"


def iceberg_catalog(warehouse):
    """A catalog in memory, with the namespace shop, whose tables are in a folder or on S3."""
    from pyiceberg.catalog.sql import SqlCatalog

    settings = {
        "s3.endpoint": os.environ["AWS_ENDPOINT_URL"],
        "s3.region": "us-east-1",
        "s3.access-key-id": KEY,
        "s3.secret-access-key": SECRET,
        "py-io-impl": "pyiceberg.io.pyarrow.PyArrowFileIO",
    }
    catalog = SqlCatalog("tests", uri="sqlite:///:memory:", warehouse=str(warehouse), **settings)
    catalog.create_namespace("shop")
    return catalog
