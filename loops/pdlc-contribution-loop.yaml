version: 1
name: pdlc-contribution-loop
alias: contribution
description: Join work that someone else has in progress, towards a stated goal.
command: contribute
on: { keyword: the-loop contribute }
armedOn: [ticket, pull-request]
adopts: false
closesTicket: false
start: goal-definition

skipSets:
  plan: [context-intake, scoped-plan, plan-approval]

nodes:
  - id: goal-definition
    actor: human
    description: A person states the goal and how to tell that it was met.
    required: true
    entry: [log-entry, post-goal-request]
    exit:
      - classify-goal

  - id: phase-selection
    actor: human
    description: A person chooses which phases run.
    phase: phase-selection
    required: true
    entry: [set-phase-label, log-entry, post-phase-selection]
    exit:
      - classify-phase-selection

  - id: context-intake
    actor: agent
    description: Learn the work that is in progress.
    phase: requirements-definition
    skippable: true
    produces: [contribution.md]
    stage: requirements
    command: contribute-to
    entry: &assign [set-phase-label, log-entry, deliver-assignment]
    exit:
      - hook: validate-artifacts
        with: { sections: [Goal, Success criteria, Context] }
      - lint-artifacts

  - id: scoped-plan
    actor: agent
    description: Plan a change that stays within the goal.
    phase: design
    skippable: true
    produces: [contribution.md]
    stage: design
    command: contribute-to
    entry: *assign
    exit:
      - hook: validate-artifacts
        with:
          {
            locked: true,
            sections: [Goal, Success criteria, Context, Approach, Verification plan],
            headings: [Verification results],
          }
      - lint-artifacts

  - id: plan-approval
    actor: human
    description: A person approves the plan.
    skippable: true
    entry:
      - log-entry
      - hook: request-review
        with: { files: [contribution.md], inFull: true }
      - hook: notify
        with: { event: phase-approval-pending }
    exit:
      - classify-feedback
      - hook: record-feedback
        with: { files: [contribution.md, execution-log.md] }

  - id: implementation
    actor: agent
    description: Make the change.
    phase: implementation
    stage: implementation
    command: contribute-to
    entry: *assign
    exit:
      - verify-tests

  - id: verification
    actor: agent
    description: Show that each success criterion is met.
    phase: verification
    stage: verification
    command: contribute-to
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: contribution.md, ticked: true }
      - hook: validate-artifacts
        with: { file: contribution.md, orFile: execution-log.md, sections: [Verification results] }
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

  - id: human-approval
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

  - id: cleanup
    actor: code
    description: The checkout is released.
    phase: cleanup
    terminal: true
    entry: [set-phase-label]

edges:
  - { from: goal-definition, to: phase-selection, on: defined }
  - { from: phase-selection, to: context-intake, on: selected }
  - { from: context-intake, to: scoped-plan, on: pass }
  - { from: context-intake, to: scoped-plan, on: skipped }
  - { from: scoped-plan, to: plan-approval, on: pass }
  - { from: scoped-plan, to: plan-approval, on: skipped }
  - { from: plan-approval, to: implementation, on: approved }
  - { from: plan-approval, to: implementation, on: approved-with-comments }
  - { from: plan-approval, to: implementation, on: skipped }
  - { from: plan-approval, to: scoped-plan, on: changes-requested }
  - { from: implementation, to: verification, on: pass }
  - { from: verification, to: self-review, on: pass }
  - { from: self-review, to: critic-review, on: pass }
  - { from: critic-review, to: security-review, on: pass }
  - { from: security-review, to: reviewer-briefing, on: pass }
  - { from: reviewer-briefing, to: human-approval, on: pass }
  - { from: human-approval, to: complete, on: approved }
  - { from: human-approval, to: complete, on: approved-with-comments }
  - { from: human-approval, to: implementation, on: changes-requested }
