version: 1
name: pdlc-adhoc-loop
alias: adhoc
description: "A small task: the work, your tests, your review."
command: do
on: { keyword: the-loop do }
armedOn: [ticket, pull-request]
keywordIsReply: true
logs: false
context: "This is an ad-hoc task: there is no spec chain, and a pull request is optional."
start: work

nodes:
  - id: work
    actor: agent
    description: Do what the ticket asks.
    phase: implementation
    command: do-task
    stage: implementation
    entry: [set-phase-label, log-entry, deliver-assignment]
    exit:
      - verify-tests

  - id: review
    actor: human
    description: A person says that it is done, or what else is needed.
    session: inherit
    entry:
      - log-entry
      - request-review
      - hook: notify
        with: { event: decision-pending }
    exit:
      - classify-adhoc-reply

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

  - id: cleanup
    actor: code
    description: The checkout is released.
    phase: cleanup
    terminal: true
    entry: [set-phase-label]

edges:
  - { from: work, to: review, on: pass }
  - { from: review, to: complete, on: done }
  - { from: review, to: work, on: more-work }
