# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a service alerts once its last replica is gone
    interval: 1m
    input_series:
      - { series: 'millrace_service_info{component="gateway"}', values: 1x10 }
      - { series: 'millrace_service_info{component="channel",instance="a"}', values: 1x10 }
      - { series: 'millrace_service_info{component="channel",instance="b"}', values: 1 stale }
      - { series: 'millrace_service_info{component="coordinator"}', values: 1x10 }
      - { series: 'millrace_service_info{component="subscription"}', values: 1x4 stale }
    alert_rule_test:
      - { alertname: MillraceServiceMissing, eval_time: 6m }
      - alertname: MillraceServiceMissing
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical, component: subscription }
            exp_annotations: { summary: No replica of the subscription service answers. }

  - name: one gateway that reads the state is enough
    interval: 1m
    input_series:
      - { series: 'millrace_nats_connected{instance="a"}', values: 0x10 }
      - { series: 'millrace_nats_connected{instance="b"}', values: 1x10 }
      - { series: 'millrace_state_available{instance="a"}', values: 0x10 }
      - { series: 'millrace_state_available{instance="b"}', values: 1x5 0x4 }
    alert_rule_test:
      - alertname: MillraceNatsDisconnected
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: a has no connection to NATS. }
      - { alertname: MillraceStateUnavailable, eval_time: 5m }
      - alertname: MillraceStateUnavailable
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No gateway can read JetStream, so the alerts on backlogs and dead letters are blind.

  - name: a full channel alerts, and a producer's own mistakes do not
    interval: 1m
    input_series:
      - {
          series: 'millrace_ingress_requests_total{kind="Channel",name="in",code="429",instance="a"}',
          values: 0+5x10,
        }
      - {
          series: 'millrace_ingress_requests_total{kind="Channel",name="in",code="429",instance="b"}',
          values: 0+5x10,
        }
      - {
          series: 'millrace_ingress_requests_total{kind="Channel",name="in",code="400"}',
          values: 0+5x10,
        }
      - {
          series: 'millrace_ingress_requests_total{kind="Channel",name="in",code="503"}',
          values: 0 1x9,
        }
    alert_rule_test:
      - alertname: MillraceRefusingEvents
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, kind: Channel, name: in, code: "429" }
            exp_annotations: { summary: Channel in answers producers with 429. }

  - name: a flow that is not Ready alerts for its steps
    interval: 1m
    input_series:
      - { series: 'millrace_ready{kind="Sequence",name="orders",reason="Pending"}', values: 0x10 }
      - {
          series: 'millrace_ready{kind="Subscription",name="s0",flow="orders",reason="Pending"}',
          values: 0x10,
        }
      - { series: 'millrace_ready{kind="Channel",name="in"}', values: 1x10 }
    alert_rule_test:
      - { alertname: MillraceNotReady, eval_time: 4m }
      - alertname: MillraceNotReady
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, kind: Sequence, name: orders, reason: Pending }
            exp_annotations: { summary: "Sequence orders is not Ready: Pending." }

  - name: a failing step alerts once through two gateways, and a paused one not at all
    interval: 1m
    input_series:
      - {
          series: 'millrace_delivering{kind="Subscription",name="s0",flow="orders",step="charge",reason="Failing",instance="a"}',
          values: 0x20,
        }
      - {
          series: 'millrace_delivering{kind="Subscription",name="s0",flow="orders",step="charge",reason="Failing",instance="b"}',
          values: 0x20,
        }
      - {
          series: 'millrace_delivering{kind="Sequence",name="orders",reason="Failing"}',
          values: 0x20,
        }
      - {
          series: 'millrace_delivering{kind="Subscription",name="audit",reason="Paused"}',
          values: 0x20,
        }
      - {
          series: 'millrace_oldest_waiting_seconds{kind="Subscription",name="s0",flow="orders",step="charge",instance="a"}',
          values: 0+60x20,
        }
      - {
          series: 'millrace_oldest_waiting_seconds{kind="Subscription",name="s0",flow="orders",step="charge",instance="b"}',
          values: 0+60x20,
        }
      - {
          series: 'millrace_oldest_waiting_seconds{kind="Sequence",name="orders"}',
          values: 0+60x20,
        }
      - {
          series: 'millrace_oldest_waiting_seconds{kind="Subscription",name="audit"}',
          values: 0+60x20,
        }
    alert_rule_test:
      - alertname: MillraceNotDelivering
        eval_time: 6m
        exp_alerts:
          - exp_labels:
              {
                severity: critical,
                kind: Subscription,
                name: s0,
                flow: orders,
                step: charge,
                reason: Failing,
              }
            exp_annotations: { summary: "s0 is not delivering: Failing." }
      - { alertname: MillraceEventsWaiting, eval_time: 15m }
      - alertname: MillraceEventsWaiting
        eval_time: 20m
        exp_alerts:
          - exp_labels:
              { severity: warning, kind: Subscription, name: s0, flow: orders, step: charge }
            exp_annotations: { summary: An event has waited 20m 0s for s0. }

  - name: a missing reply alerts, on whichever replica
    interval: 1m
    input_series:
      - {
          series: 'millrace_deliveries_total{name="s0",outcome="stopped",instance="a"}',
          values: 0x30,
        }
      - {
          series: 'millrace_deliveries_total{name="s0",outcome="stopped",instance="b"}',
          values: 0x2 1x27,
        }
      - { series: 'millrace_deliveries_total{name="s1",outcome="delivered"}', values: 0+9x30 }
    alert_rule_test:
      - alertname: MillraceFlowsStopping
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, name: s0 }
            exp_annotations:
              summary: Events go no further than s0, whose subscriber replies with no event.
      - { alertname: MillraceFlowsStopping, eval_time: 25m }

  - name: new dead letters alert, and old ones do not
    interval: 1m
    input_series:
      - {
          series: 'millrace_dead_letters{kind="Subscription",name="audit",instance="a"}',
          values: 7x4 10x25,
        }
      - {
          series: 'millrace_dead_letters{kind="Subscription",name="audit",instance="b"}',
          values: 7x4 10x25,
        }
      - {
          series: 'millrace_dead_letters{kind="Channel",name="in",instance="a"}',
          values: 7x4 10x25,
        }
    alert_rule_test:
      - { alertname: MillraceNewDeadLetters, eval_time: 4m }
      - alertname: MillraceNewDeadLetters
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, kind: Subscription, name: audit }
            exp_annotations: { summary: audit has 3 more dead letters within 15 minutes. }
      - { alertname: MillraceNewDeadLetters, eval_time: 25m }

  - name: a sink that stays away alerts, and so does the store that fills
    interval: 1m
    input_series:
      - { series: 'millrace_dead_letters_awaiting_sink{name="audit"}', values: 40x20 }
      - { series: millrace_dead_letter_store_fill_ratio, values: 0.5x10 0.9x9 }
    alert_rule_test:
      - { alertname: MillraceSinkBehind, eval_time: 10m }
      - { alertname: MillraceDeadLetterStoreFilling, eval_time: 10m }
      - alertname: MillraceSinkBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, name: audit }
            exp_annotations: { summary: The sink of audit has not taken 40 dead letters. }
      - alertname: MillraceDeadLetterStoreFilling
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The store of dead letters is 90% full. Replay or purge some.
