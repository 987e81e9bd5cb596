version: 2
name: "NAME"
description: Build the change, and have a person review it.

# What starts it: keyword, label, assigned, schedule or opened. `repos` limits it to some repositories.
on:
  keyword: the-loop NAME

# Steps run in order, and each is one of agent, run, reviewers or ask. Any but the last may also have
# `skippable: true`, or `when: { changed: [migrations/**] }`.
steps:
  # An agent's turn. `produces: plan.md` asks it for a document, and `brief: build.md` reads its words from a file.
  - id: build
    agent: Make the change that the ticket asks for, with tests that fail without it.
    tests: true

  # A command that the-loop runs itself, on a clean copy. A failure goes back to the agent.
  # - id: lint
  #   run: npm run lint

  # Agents that review at the same time, each in a fresh conversation. A blocker goes back to the agent.
  # - id: review
  #   reviewers:
  #     correctness: Try to break the change.

  # A person's gate. The last step must be one.
  - id: approval
    ask: Is this ready to merge?
