version: 1
name: pdlc-work-item-loop
alias: work-item
description: "The whole process: requirements and a design to approve, then code, verification and three reviews."
command: start
on: { keyword: the-loop start }
default: true
start: phase-selection

skipSets:
  spec-chain: [brainstorming, requirements-definition, requirements-approval, design, design-approval, tasks-breakdown]

nodes:
  - id: phase-selection
    actor: human
    description: A person chooses which phases run.
    phase: phase-selection
    required: true
    entry:
      - set-phase-label
      - log-entry
      - hook: post-phase-selection
        with: { offersPullRequest: true }
    exit:
      - classify-phase-selection

  - id: brainstorming
    actor: agent
    description: Explore the problem before committing to a solution.
    phase: brainstorming
    skippable: true
    optional: true
    produces: [brainstorm.md]
    command: brainstorm
    stage: brainstorming
    entry: &assign [set-phase-label, log-entry, deliver-assignment]
    exit:
      - hook: validate-artifacts
        with: { locked: true, sections: [Problem / opportunity, Open questions] }
      - lint-artifacts

  - id: requirements-definition
    actor: agent
    description: Write down what must be true afterwards.
    phase: requirements-definition
    skippable: true
    produces: [requirements.md, bugfix.md]
    command: new-requirement
    stage: requirements
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { locked: true, sections: [Requirements, Security considerations] }
      - lint-artifacts

  - id: requirements-approval
    actor: human
    description: A person approves the requirements.
    skippable: true
    entry:
      - log-entry
      - hook: request-review
        with: { files: [requirements.md, bugfix.md] }
      - hook: notify
        with: { event: phase-approval-pending }
    exit:
      - classify-feedback
      - hook: record-feedback
        with: { files: [requirements.md, bugfix.md, execution-log.md] }

  - id: design
    actor: agent
    description: Decide how to build it.
    phase: design
    skippable: true
    produces: [design.md]
    command: create-design
    stage: design
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { locked: true, sections: [Architecture, Security design, Testing strategy] }
      - hook: enforces-boundaries-from
        with: { files: [requirements.md, bugfix.md] }
      - lint-artifacts

  - id: design-critic-review
    actor: agent
    description: A reviewer with no memory of the design challenges it.
    optIn: true
    command: design-critic-review
    stage: critic-review
    session: fresh
    verdict: true
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: execution-log.md, adds: [Design critic review] }

  - id: test-planning
    actor: agent
    description: Decide how it will be shown to work.
    phase: test-planning
    produces: [testing-plan.md]
    command: create-testing-plan
    stage: test-planning
    entry: *assign
    exit:
      - hook: validate-artifacts
        with:
          {
            locked: true,
            sections: [Test matrix, Verification environment, Evidence plan],
            headings: [Verification results],
          }
      - lint-artifacts

  - id: design-approval
    actor: human
    description: A person approves the design and the testing plan.
    skippable: true
    entry:
      - log-entry
      - hook: request-review
        with: { files: [design.md, testing-plan.md] }
      - hook: notify
        with: { event: phase-approval-pending }
    exit:
      - classify-feedback
      - hook: record-feedback
        with: { files: [design.md, testing-plan.md] }

  - id: tasks-breakdown
    actor: agent
    description: Split the work into steps.
    phase: tasks-breakdown
    skippable: true
    produces: [tasks.md]
    command: create-tasks-plan
    stage: tasks
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { locked: true, sections: [Task list] }
      - lint-artifacts

  - id: implementation
    actor: agent
    description: Make the change.
    phase: implementation
    command: execute-tasks
    stage: implementation
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: tasks.md, ticked: true }
      - await-inner-loops
      - verify-tests

  - id: verification
    actor: agent
    description: Carry out the testing plan.
    phase: verification
    command: verify-work
    stage: verification
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: testing-plan.md, ticked: true, sections: [Verification results] }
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

  - id: evidence
    actor: agent
    description: What was run, and what it showed.
    command: evidence
    stage: evidence
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: execution-log.md, adds: [Final validation evidence] }

  - id: capability-docs
    actor: agent
    description: The docs say what the software now does.
    command: capability-docs
    stage: documentation
    entry: *assign
    exit:
      - hook: validate-artifacts
        with: { file: execution-log.md, adds: [Capability docs, Documentation] }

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
  - { from: phase-selection, to: brainstorming, on: selected }
  - { from: brainstorming, to: requirements-definition, on: pass }
  - { from: brainstorming, to: requirements-definition, on: skipped }
  - { from: requirements-definition, to: requirements-approval, on: pass }
  - { from: requirements-definition, to: requirements-approval, on: skipped }
  - { from: requirements-approval, to: design, on: approved }
  - { from: requirements-approval, to: design, on: approved-with-comments }
  - { from: requirements-approval, to: design, on: skipped }
  - { from: requirements-approval, to: requirements-definition, on: changes-requested }
  - { from: design, to: design-critic-review, on: pass }
  - { from: design, to: design-critic-review, on: skipped }
  - { from: design-critic-review, to: test-planning, on: pass }
  - { from: design-critic-review, to: test-planning, on: skipped }
  - { from: test-planning, to: design-approval, on: pass }
  - { from: design-approval, to: tasks-breakdown, on: approved }
  - { from: design-approval, to: tasks-breakdown, on: approved-with-comments }
  - { from: design-approval, to: tasks-breakdown, on: skipped }
  - { from: design-approval, to: design, on: changes-requested }
  - { from: tasks-breakdown, to: implementation, on: pass }
  - { from: tasks-breakdown, to: implementation, on: skipped }
  - { from: implementation, to: verification, on: pass }
  - { from: verification, to: self-review, on: pass }
  - { from: self-review, to: critic-review, on: pass }
  - { from: critic-review, to: security-review, on: pass }
  - { from: security-review, to: evidence, on: pass }
  - { from: evidence, to: capability-docs, on: pass }
  - { from: capability-docs, to: reviewer-briefing, on: pass }
  - { from: reviewer-briefing, to: human-approval, on: pass }
  - { from: human-approval, to: complete, on: approved }
  - { from: human-approval, to: complete, on: approved-with-comments }
  - { from: human-approval, to: implementation, on: changes-requested }
