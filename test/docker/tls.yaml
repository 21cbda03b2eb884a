services:
  gateway:
    volumes: ["${TLS_FOLDER}:/tls:ro"]
    environment:
      MILLRACE_TLS_CERT: /tls/cert.pem
      MILLRACE_TLS_KEY: /tls/key.pem
