# yaml-language-server: $schema=study.schema.json
name: Quick start
about: >-
  Covid or not, on 240 model-written, model-labelled Bengali sentences. It shows the steps of a study; its scores say
  little about real text.
data:
  train: ../apps/experiment-runner/sample/covid-bengali.csv
classifiers:
  - model: covtinet
    grid:
      fusion: [average, concat]
  - model: [svm, naive-bayes]
ensembles:
  - name: vote
    members: [covtinet, svm, naive-bayes]
explain: 2
