# Prometheus alerts on the meters of threadfirst-micrometer, for a scrape interval of 30 s or less.
# Each needs five minutes of trouble. A burst stays in the two-minute window for less than that, and pages nobody.
groups:
  - name: threadfirst
    rules:
      # Over all instances, since the load balancer covers for a single one.
      - alert: ThreadFirstOverloaded
        expr: |
          sum by (job, name) (rate(threadfirst_requests_shed_total{reason!="shutdown"}[2m]))
            / (
              sum by (job, name) (rate(threadfirst_requests_shed_total{reason!="shutdown"}[2m]))
              + sum by (job, name) (rate(threadfirst_tasks_completed_total[2m]))
            ) > 0.05
        for: 5m
        labels:
          severity: page
        annotations:
          summary: >-
            {{ $labels.job }}: pool {{ $labels.name }} sheds {{ $value | humanizePercentage }} of its requests.
            If threadfirst_tasks_run_seconds has risen and the CPU is not full, fix what the handlers wait for.
            Otherwise add instances.

      # A load balancer sends a stalled instance so little that it may never fill up or shed.
      - alert: ThreadFirstStalled
        expr: |
          rate(threadfirst_tasks_completed_total[2m]) == 0
            and (
              sum without (route) (delta(threadfirst_route_running[2m])) > 0
              or sum without (reason) (rate(threadfirst_requests_shed_total{reason!="shutdown"}[2m])) > 0
            )
        for: 5m
        labels:
          severity: page
        annotations:
          summary: >-
            {{ $labels.instance }}: pool {{ $labels.name }} takes requests and finishes none.
            Take a thread dump, then restart it. If all instances stall, fix what the dump shows them waiting for.

      # A small route can fail entirely without moving the share of the whole service.
      - alert: ThreadFirstRouteStuck
        expr: |
          rate(threadfirst_route_shed_total[2m]) > 0
            and threadfirst_route_running > ignoring (route) group_left threadfirst_threads_max / 2
            unless on (job, name) ALERTS{alertname="ThreadFirstOverloaded"}
            unless on (job, instance, name) ALERTS{alertname="ThreadFirstStalled"}
        for: 5m
        labels:
          severity: page
        annotations:
          summary: >-
            {{ $labels.instance }}: {{ $labels.route }} holds most threads of pool {{ $labels.name }}, and is being shed.
            Fix what it waits for, which the log's "saturated" line names, or find who floods it.

      # Leave out a pool whose rejection policy is its usual back-pressure, such as CallerRunsPolicy.
      - alert: ThreadFirstRejectingTasks
        expr: rate(threadfirst_tasks_rejected_total[2m]) > 0
        for: 5m
        labels:
          severity: page
        annotations:
          summary: >-
            {{ $labels.instance }}: pool {{ $labels.name }} keeps rejecting tasks, which no load balancer retries.
            Fix what its threads wait for, which the log's "saturated" line names, or slow down what submits them.
