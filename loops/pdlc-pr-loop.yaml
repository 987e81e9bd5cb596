version: 1
name: pdlc-pr-loop
alias: pr
description: Test and review one more pull request that closes an item's ticket.
command: start
armedOn: [inner]
start: implementation

nodes:
  - id: implementation
    actor: agent
    description: Finish this pull request's part of the work.
    phase: implementation
    command: execute-tasks
    stage: implementation
    entry: &assign [set-phase-label, log-entry, deliver-assignment]
    exit:
      - verify-tests

  - id: verification
    actor: agent
    description: Show that it works.
    phase: verification
    command: verify-work
    stage: verification
    entry: *assign
    exit:
      - verify-tests

  - id: self-review
    actor: agent
    description: The agent reviews its own change.
    phase: needs-review
    command: self-review
    stage: review
    verdict: true
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: execution-log.md, adds: [Review cycles] }

  - id: critic-review
    actor: agent
    description: A reviewer with no memory of the work looks for faults.
    command: critic-review
    stage: critic-review
    session: fresh
    verdict: true
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: execution-log.md, adds: [Review cycles] }

  - id: security-review
    actor: agent
    description: A reviewer with no memory of the work looks for ways to abuse it.
    required: true
    command: security-review
    stage: security-review
    session: fresh
    verdict: true
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: execution-log.md, adds: [Security review (gate)] }

  - id: reviewer-briefing
    actor: agent
    description: What a reviewer needs to know, and a last test run.
    command: reviewer-briefing
    stage: documentation
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: execution-log.md, adds: [Pull requests] }
      - verify-tests

  - id: pr-approval
    actor: human
    description: A person approves the finished work.
    required: true
    entry:
      - log-entry
      - request-review
      - hook: notify
        with: { event: pr-review-pending }
    exit:
      - classify-feedback
      - hook: record-feedback
        with: { files: [execution-log.md] }

  - id: complete
    actor: agent
    description: The work is done.
    phase: complete
    stage: complete
    terminal: true
    entry: [set-phase-label, log-entry]

  - id: escalated
    actor: human
    description: The item cannot go on without a person.
    terminal: true
    entry:
      - log-entry
      - hook: notify
        with: { event: conflict-escalated }

edges:
  - { from: implementation, to: verification, on: pass }
  - { from: verification, to: self-review, on: pass }
  - { from: self-review, to: critic-review, on: pass }
  - { from: critic-review, to: security-review, on: pass }
  - { from: security-review, to: reviewer-briefing, on: pass }
  - { from: reviewer-briefing, to: pr-approval, on: pass }
  - { from: pr-approval, to: complete, on: approved }
  - { from: pr-approval, to: complete, on: approved-with-comments }
  - { from: pr-approval, to: implementation, on: changes-requested }
