"""The one account, region and user. The keys outlive a reset."""

import secrets

ACCOUNT = "111122223333"
REGION = "eu-west-1"
USER_ARN = f"arn:aws:iam::{ACCOUNT}:user/test"
ACCESS_KEY_ID = "TEST" + secrets.token_hex(8).upper()
SECRET_ACCESS_KEY = secrets.token_urlsafe(30)


def arn(resource):
    return f"arn:aws:eks:{REGION}:{ACCOUNT}:{resource}"
