# Alerts for one mesh. See docs/monitoring.md, and `promtool test rules alerts.test.yaml`.
#
# Every gateway reports the state of the whole mesh, so that is taken with `max`. Each replica
# counts its own work, so that is taken with `sum`. A Channel or a flow repeats the figures of
# its parts, so only the parts alert. Scheduled events wait on purpose, and no figure that alerts
# counts them.
groups:
  - name: millrace-processes
    rules:
      - alert: MillraceServiceMissing
        expr: >
          absent(millrace_service_info{component="gateway"})
          or absent(millrace_service_info{component="channel"})
          or absent(millrace_service_info{component="subscription"})
          or absent(millrace_service_info{component="coordinator"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of the {{ $labels.component }} service answers.

      - alert: MillraceNatsDisconnected
        expr: millrace_nats_connected == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has no connection to NATS."

      - alert: MillraceStateUnavailable
        expr: max(millrace_state_available) == 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No gateway can read JetStream, so the alerts on backlogs and dead letters are blind.

  - name: millrace-events
    rules:
      - alert: MillraceRefusingEvents
        expr: >
          sum by (namespace, kind, name, code)
          (rate(millrace_ingress_requests_total{code=~"429|503", name!=""}[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.name }} answers producers with {{ $labels.code }}."

      - alert: MillraceNotReady
        expr: max by (namespace, kind, name, reason) (millrace_ready{flow=""}) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.name }} is not Ready: {{ $labels.reason }}."

      # A pause is meant, and a missing dispatcher is one alert above rather than one for each step.
      - alert: MillraceNotDelivering
        expr: >
          max by (namespace, kind, name, flow, step, reason)
          (millrace_delivering{kind=~"Subscription|Trigger", reason!~"Paused|NoDispatcher"}) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.name }} is not delivering: {{ $labels.reason }}."

      - alert: MillraceEventsWaiting
        expr: >
          max by (namespace, kind, name, flow, step)
          (millrace_oldest_waiting_seconds{kind=~"Subscription|Trigger"}) > 600
          unless on (namespace, kind, name) millrace_delivering{reason=~"Paused|NoDispatcher"}
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: An event has waited {{ $value | humanizeDuration }} for {{ $labels.name }}.

      - alert: MillraceFlowsStopping
        expr: >
          sum by (namespace, kind, name, flow, step)
          (increase(millrace_deliveries_total{outcome="stopped"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Events go no further than {{ $labels.name }}, whose subscriber replies with no event.

  - name: millrace-dead-letters
    rules:
      - alert: MillraceNewDeadLetters
        expr: >
          max by (namespace, kind, name, flow, step) (
            millrace_dead_letters{kind=~"Subscription|Trigger"}
            - min_over_time(millrace_dead_letters[15m])
          ) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.name }} has {{ $value }} more dead letters within 15 minutes."

      - alert: MillraceSinkBehind
        expr: max by (namespace, kind, name, flow, step) (millrace_dead_letters_awaiting_sink) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The sink of {{ $labels.name }} has not taken {{ $value }} dead letters.

      - alert: MillraceDeadLetterStoreFilling
        expr: max(millrace_dead_letter_store_fill_ratio) > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The store of dead letters is {{ $value | humanizePercentage }} full. Replay or purge some.
