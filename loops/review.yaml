version: 2
name: review
description: Two reviews of anyone's pull request, posted as one. It changes nothing, and never approves.
on: { keyword: the-loop review }
workspace: read-only
armedOn: [pull-request]
steps:
  - id: review
    reviewers:
      correctness: { brief: briefs/correctness.md }
      security: { brief: briefs/security.md }
