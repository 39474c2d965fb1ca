apiVersion: v2
name: web
description: A web server, with a password and a volume if it is asked for them
version: 1.0.0
