# Neo4j and the command line. Set NEO4J_PASSWORD first: there is no default.
name: patterngraph

services:
  neo4j:
    image: neo4j:2026.10.2-community
    restart: unless-stopped
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    volumes:
      - graph:/data
    configs:
      - source: set-password
        target: /set-password.sh
    environment:
      EXTENSION_SCRIPT: /set-password.sh
      INITIAL_PASSWORD: "${NEO4J_PASSWORD:?set it to 8 or more characters}"
      NEO4J_server_memory_heap_max__size: "${PATTERNGRAPH_HEAP:-2g}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_browser_remote__content__hostname__whitelist: "localhost"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: "keep_none"
      NEO4J_internal_dbms_bolt_netty__server__shutdown__quiet__period__duration: "0s"
      NEO4J_server_default__advertised__address: "127.0.0.1"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self' data: blob:;
        script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:;
        style-src 'self' 'unsafe-inline';
        connect-src 'self' data: blob: ws://127.0.0.1:7687 http://127.0.0.1:7687;
        frame-ancestors 'none'
    healthcheck:
      test: ["CMD", "bash", "-c", "</dev/tcp/127.0.0.1/7474"]
      interval: 2s
      retries: 150

  patterngraph:
    profiles: [cli]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    user: "${PATTERNGRAPH_USER:-1000:1000}"
    depends_on:
      neo4j:
        condition: service_healthy
    volumes:
      - "${PATTERNGRAPH_FILES:-${PWD:-.}}:/data"
      - kernels:/cache
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD:-}"

configs:
  # The image's entry point reads this before it starts Neo4j. Its own NEO4J_AUTH takes a leading -
  # for an option and refuses a slash. A leading @ is doubled, or it would name a file of arguments.
  set-password:
    content: |
      $${neo4j_admin_cmd} dbms set-initial-password -- "$${INITIAL_PASSWORD/#@/@@}"

volumes:
  graph:
  kernels:
