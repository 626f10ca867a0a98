apiVersion: v2
name: scrubjay
description: Shared Markdown memory for teams and their AI agents
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
