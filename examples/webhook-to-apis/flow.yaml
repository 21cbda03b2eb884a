# A shop's signed webhook, and three APIs that know nothing of Millrace or of each other.
apiVersion: millrace.dev/v1
kind: WebhookSource
metadata: { name: shop }
spec:
  provider: shopify
  secret: shop-signing
  sink: { ref: { kind: Sequence, name: fulfil } }
---
apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: { name: fulfil }
spec:
  delivery: { retryFor: 1h }
  steps:
    - name: reserve
      ref: stock
      request:
        method: PUT
        path: "/stock/{% data.sku %}/reservations/{% data.order %}"
        json: { quantity: "{% data.quantity %}" }
      result: reservation
    - name: charge
      ref: payments
      request:
        path: /charges
        form:
          order: "{% data.order %}"
          cents: "{% $round(data.price * data.quantity * 100) %}"
      result: charge
    - name: announce
      ref: chat
      request:
        json: { text: "Order {% data.order %} is paid, with charge {% data.charge.id %}" }
      result: { announced: "{% $response.body = 'ok' %}" }
  reply: { ref: archive }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: stock }
spec:
  url: http://127.0.0.1:9003
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: payments }
spec:
  url: http://127.0.0.1:9003/payments
  auth:
    oauth2:
      tokenUrl: http://127.0.0.1:9003/oauth/token
      clientId: shop
      clientSecret: { secret: payments-client }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: chat }
spec:
  url: { secret: chat-url } # whoever knows a chat webhook's address can post to it
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: archive }
spec:
  url: http://127.0.0.1:9003/archive
