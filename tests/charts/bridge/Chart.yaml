apiVersion: v2
name: bridge
description: A network plugin for one node
version: 1.0.0
