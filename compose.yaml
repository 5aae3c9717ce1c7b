# The site:     docker compose up     (in an empty folder, it offers to start a course)
# Any command:  docker compose run --rm residuo grade cars
# RESIDUO_COURSE names the course's folder, in a file .env beside this one. See docs/systems.md.
services:
  residuo:
    build: .
    command: [serve, --container, --no-browser, "--port=${RESIDUO_PORT:-8899}"]
    ports:
      # The site is plain HTTP, so no other machine may reach it.
      - "127.0.0.1:${RESIDUO_PORT:-8899}:${RESIDUO_PORT:-8899}"
    volumes:
      - type: bind
        source: ${RESIDUO_COURSE:?write RESIDUO_COURSE=the folder of your course in .env}
        target: /course
        bind:
          create_host_path: false # it would belong to root
    init: true
    stop_grace_period: 90s # the site takes up to a minute to finish its files
    cap_drop: [ALL]
    cap_add: [SETUID, SETGID] # to become the owner of the course
    security_opt: ["no-new-privileges:true"]
