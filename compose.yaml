# One broker and two nodes, to try a cluster on one machine. See docs/cluster.md. It is untested.
name: sluice

x-node: &node
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    SLUICE_ACCESS_KEY_ID: ${SLUICE_ACCESS_KEY_ID:?set the root key}
    SLUICE_ACCESS_KEY_SECRET: ${SLUICE_ACCESS_KEY_SECRET:?set the root key}
    # Optional. Without it, jobs' secrets are encrypted with the root key's secret.
    SLUICE_ENCRYPTION_KEY: ${SLUICE_ENCRYPTION_KEY:-}
  depends_on:
    kafka:
      condition: service_healthy

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:9092"]
      interval: 10s
      timeout: 15s
      start_period: 30s

  node1:
    <<: *node
    command: [--kafka, "kafka:9092", --kafka-node, node1, --domain, node1]
    ports: ["127.0.0.1:7421:7420"]

  node2:
    <<: *node
    command: [--kafka, "kafka:9092", --kafka-node, node2, --domain, node2]
    ports: ["127.0.0.1:7422:7420"]

volumes:
  kafka:
