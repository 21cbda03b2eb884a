# An order from the shop's webhook to a reminder three days later, with no glue code.
apiVersion: millrace.dev/v1
kind: WebhookSource
metadata: { name: shop }
spec:
  provider: shopify
  secret: shop-signing
  sink: { ref: { kind: Sequence, name: orders } }
---
apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: { name: orders }
spec:
  delivery: { retryFor: 1h }
  history: { keep: 7d, index: [data.order] }
  onFailure: undo
  steps:
    - name: reserve
      forEach: data.items
      ref: stock
      request:
        {
          method: PUT,
          path: "/stock/{% $item.sku %}/reservations",
          json: { qty: "{% $item.qty %}" },
        }
      result: reservations
      undo: { request: { method: DELETE, path: "/reservations/{% $result.id %}" } }
    - name: checks
      parallel:
        - { name: fraud, ref: fraud, result: fraud }
        - { name: quote, ref: quotes, result: quote, delivery: { timeout: 5s } }
    - name: approval
      when: data.total > 1000 or data.fraud.score > 80
      waitFor: { broker: office, type: order.approved, key: data.order, timeout: 48h }
      result: approval
    - name: charge
      ref: payments
      request: { path: /charges, form: { order: "{% data.order %}", amount: "{% data.total %}" } }
      result: charge
      undo: { request: { path: /refunds, form: { charge: "{% $result.id %}" } } }
    - { name: ship, ref: shipping, result: shipment }
    - { name: later, delay: 3d }
    - name: review
      ref: chat
      request: { json: { text: "Ask order {% data.order %} for a review" } }
---
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata: { name: office }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: stock }
spec: { url: "http://127.0.0.1:9004/warehouse" }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: fraud }
spec: { url: "http://127.0.0.1:9004/fraud" }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: quotes }
spec: { url: "http://127.0.0.1:9004/quotes" }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: payments }
spec: { url: "http://127.0.0.1:9004/payments" }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: shipping }
spec: { url: "http://127.0.0.1:9004/shipping" }
---
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: chat }
spec: { url: "http://127.0.0.1:9004/chat" }
