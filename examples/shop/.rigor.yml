paths: [lib]
target_ruby: "3.4"
severity_profile: balanced
