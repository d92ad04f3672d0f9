# yaml-language-server: $schema=study.schema.json
# Data, under --data-dir: english/sentiment140, 100,000 training tweets and the test file of Go, Bhayani and Huang (2009).
name: BERT-BiLSTM in an hour
about: The whole BERT-BiLSTM model, with no masked training, on 28,000 tweets, which one core learns within an hour.
data:
  train: english/sentiment140/*.txt.gz
  test: english/sentiment140/testdata.manual.2009.06.14.csv
  relabel: { 0: negative, 2: null, 4: positive }
  limit: { train: 28000, valid: 1000 }
metric: accuracy
classifiers:
  - { model: bert-bilstm, epochs: 1, batchSize: 32, recurrentEpochs: 2 }
  - { model: logistic, features: [words] }
explain: 0
