apiVersion: 1
providers:
  - name: scrubjay
    folder: Scrubjay
    type: file
    options: {path: /etc/scrubjay/dashboards}
