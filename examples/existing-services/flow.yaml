apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: payments }
spec:
  url: http://localhost:9002/charges
  headers:
    Authorization: { secret: payments-token, prefix: "Bearer " }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: accounting }
spec:
  url: http://localhost:9002/webhook
  signingSecret: accounting-signing
---
apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: { name: checkout }
spec:
  delivery: { retryFor: 1h }
  steps:
    - name: charge
      ref: payments
      delivery: { onNoReply: wrap, concurrency: 5, rateLimit: 20 }
    - name: book
      ref: accounting
      delivery: { onNoReply: continue }
    - name: ship
      uri: nats:shipping.create
