apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: { name: orders }
spec:
  delivery: { retry: 2, timeout: 10s } # the default for every step
  steps:
    - name: validate
      uri: http://shop:9001/validate
    - name: charge
      uri: http://shop:9001/charge
      delivery:
        retry: 4
        deadLetterSink: { uri: "http://shop:9001/failed-charges" }
    - name: ship
      uri: http://shop:9001/ship
