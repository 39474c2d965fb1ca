"""What the service's peers do, with the libraries that they use."""

import json
import sys
from datetime import UTC, datetime

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from standardwebhooks import Webhook, WebhookVerificationError


def verify(secret, body, headers):
    try:
        Webhook(secret).verify(body, headers)
    except WebhookVerificationError:
        return False
    return True


def sign(secret, message_id, timestamp, body):
    return Webhook(secret).sign(message_id, datetime.fromtimestamp(timestamp, UTC), body)


def issue(wishes):
    """Public keys by name, and a token for each wish: a key's name, the name to claim for it, and the claims."""
    keys = {
        "rsa": (rsa.generate_private_key(65537, 2048), "RS256"),
        "ec": (ec.generate_private_key(ec.SECP256R1()), "ES256"),
        "forged": (rsa.generate_private_key(65537, 2048), "RS256"),
        "shared": ("a secret that the key set gives away to all", "HS256"),
        "none": (None, "none"),
    }
    public = {name: keys[name][0].public_key() for name in ("rsa", "ec")} | {"shared": keys["shared"][0]}
    return {
        "keys": {
            name: jwt.get_algorithm_by_name(keys[name][1]).to_jwk(key, as_dict=True) | {"kid": name}
            for name, key in public.items()
        },
        "tokens": [jwt.encode(claims, *keys[key], headers={"kid": kid}) for key, kid, claims in wishes],
    }


print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
