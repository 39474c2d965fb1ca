"""An OpenID provider with a certificate of its own. Usage: issuer.py ADDRESS. It leaves ca.crt and a token in /srv."""

import base64
import json
import ssl
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

ISSUER = f"https://{sys.argv[1]}:8443"
KEY = rsa.generate_private_key(65537, 2048)


def encode(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        key = {"kty": "RSA", "e": "AQAB", "n": encode(KEY.public_key().public_numbers().n.to_bytes(256))}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"issuer": ISSUER, "jwks_uri": f"{ISSUER}/keys", "keys": [key]}).encode())


request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=issuer -keyout /srv/ca.key -out /srv/ca.crt -addext"
subprocess.run([*request.split(), f"subjectAltName=IP:{sys.argv[1]}"], check=True)
context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), HTTPServer((sys.argv[1], 8443), Handler)
context.load_cert_chain("/srv/ca.crt", "/srv/ca.key")
server.socket = context.wrap_socket(server.socket, server_side=True)
claims = {"iss": ISSUER, "aud": "kube", "sub": "tester", "groups": ["system:masters"], "exp": int(time.time()) + 7200}
signed = ".".join(encode(json.dumps(part).encode()) for part in [{"alg": "RS256"}, claims])
Path("/srv/token").write_text(f"{signed}.{encode(KEY.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256()))}")
server.serve_forever()
