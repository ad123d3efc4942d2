# `rubriclens rubric check` lists this file's mistakes, `rubriclens rubric test` asks whether it catches wrong answers,
# and `rubriclens rules` lists the checks that it can use.
version: 1
# extends: builtin            # to keep the four built-in prompts as well

prompts:
  initials:
    title: Abbreviate a name
    task: |                   # what the model is asked
      Write initials(name), with a docstring. It returns the first letter of each word of the name, as a capital and
      followed by a full stop: "ada king" gives "A.K.". It raises ValueError for a name with no words.
    files: [initials.py]
    function: initials(name)
    reference: reference      # a folder with an answer that should earn every point
    total: 25                 # the categories must add up to this
    categories:
      syntax:
        checks:
          file_compiles: 2    # a built-in check, and what it is worth here
          function_exists: 1
      structure:
        checks:
          correct_signature: 2
      execution:
        checks:
          plain_names:        # a check of your own, earned in proportion to the calls that are right
            points: 6
            calls:
              - {args: [Ada King], returns: A.K.}
              - {args: [grace brewster hopper], returns: G.B.H.}
              - {args: [Euclid], returns: E.}
          rejects_blank:
            points: 2
            calls:
              - {args: [""], raises: ValueError}
              - {args: ["   "], raises: ValueError}
          ignores_spacing:
            points: 2
            test: checks.py::ignores_spacing
      quality:
        checks:
          documentation: 2
      security: {pool: 4}     # the rule set of this name, charged against these points
      performance: {pool: 2}
      maintainability: {pool: 2}
