# Every event sent to channel/paid goes to an audit, and to both branches of a Parallel.
apiVersion: messaging.knative.dev/v1
kind: Channel
metadata: { name: paid }
spec:
  delivery: { retry: 3 } # for each Subscription with no delivery of its own
---
apiVersion: messaging.knative.dev/v1
kind: Subscription
metadata: { name: audit }
spec:
  channel: { apiVersion: messaging.knative.dev/v1, kind: Channel, name: paid }
  subscriber: { ref: shop, uri: /audit }
---
apiVersion: messaging.knative.dev/v1
kind: Subscription
metadata: { name: notify }
spec:
  channel: { apiVersion: messaging.knative.dev/v1, kind: Channel, name: paid }
  subscriber:
    ref: { apiVersion: flows.knative.dev/v1, kind: Parallel, name: notify }
---
apiVersion: flows.knative.dev/v1
kind: Parallel
metadata: { name: notify }
spec:
  branches:
    - name: mail
      subscriber: { ref: shop, uri: /mail }
    - name: warehouse
      filter: { ref: shop, uri: /validate } # the branch goes on only with what this replies
      subscriber: { ref: shop, uri: /ship }
---
# The one place that says where the shop is.
apiVersion: millrace.dev/v1
kind: Endpoint
metadata: { name: shop }
spec:
  url: http://localhost:9001
