version: 2
name: ask
description: Answer a question about the code, and change nothing.
on: { keyword: the-loop ask }
workspace: read-only
steps:
  - id: answer
    agent: |
      Answer the question that you were asked. If the command holds none, the ticket is the question.
      Read the code before you answer, name the files and lines that show it, and say what you could not confirm.
      Lead with the answer, and keep it as short as the question allows.
