# Each reply goes back into the Broker, so an order is validated, charged and shipped
# by services that know nothing of each other.
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata: { name: shop }
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: { name: validate }
spec:
  broker: shop
  filter:
    attributes: { type: order.placed }
  subscriber: { uri: "http://localhost:9001/validate" }
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: { name: charge }
spec:
  broker: shop
  filter:
    attributes: { type: order.validated }
  subscriber: { uri: "http://localhost:9001/charge" }
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: { name: ship }
spec:
  broker: shop
  filter:
    attributes: { type: order.charged }
  subscriber: { uri: "http://localhost:9001/ship" }
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: { name: review }
spec:
  broker: shop
  filters:
    - prefix: { type: order. }
    - cesql: "total >= 100"
  subscriber: { uri: "http://localhost:9001/review" }
