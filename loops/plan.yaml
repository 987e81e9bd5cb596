version: 2
name: plan
description: A short plan for you to approve, then the change, your tests and two reviews.
on: { keyword: the-loop plan }
steps:
  - { id: plan, brief: briefs/plan.md, produces: plan.md }
  - { id: plan-approval, ask: Is this the right plan? }
  - { id: build, brief: briefs/build.md, tests: true }
  - id: review
    reviewers:
      correctness: { brief: briefs/correctness.md }
      security: { brief: briefs/security.md }
  - { id: approval, ask: Ready to merge? }
