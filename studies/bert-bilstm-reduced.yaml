# yaml-language-server: $schema=study.schema.json
# Data, under --data-dir:
#   english/sentiment140: 100,000 training tweets and the test file of Go, Bhayani and Huang (2009). The paper tests on
#     Covid tweets of its own, which are not public.
#   english/covid-tweets-us-2020: dated tweets, from github.com/matiullah23/COVID_sentiment_analysis.
#   english/covid-cases: running totals from Johns Hopkins CSSE, by way of github.com/datasets/covid-19.
name: BERT-BiLSTM, reduced
about: The baselines and ablations of the BERT-BiLSTM paper on 2,000 tweets, with no masked training, then opinion on Covid by aspect and month.
data:
  train: english/sentiment140/*.txt.gz
  test: english/sentiment140/testdata.manual.2009.06.14.csv
  relabel: { 0: negative, 2: null, 4: positive }
  limit: { train: 2000, valid: 500 }
normalize: tweet-strict
metric: accuracy
classifiers:
  - name: Table 5
    model: [naive-bayes, svm, forest, logistic]
    features: [words]
    weighting: counts
    grid:
      wordNgrams: [1, 2]
  - model: lstm
    table: Table 5
    grid:
      embeddings: [[word2vec], [glove]]
  - {
      name: BERT,
      table: Table 6,
      model: &bert hf:google-bert/bert-base-uncased,
      freeze: 12,
      learningRate: 1.0e-3,
    }
  - { name: Bi-LSTM, table: Table 6, model: bilstm }
  - { name: SFT-BERT, table: Table 6, model: *bert, epochs: 2 }
  - {
      name: BERT+LSTM,
      table: Table 6,
      model: bert-bilstm,
      fineTune: false,
      recurrent: lstm,
      recurrentEpochs: 4,
    }
  - {
      name: SFT-BERT+LSTM,
      table: Table 6,
      model: bert-bilstm,
      recurrent: lstm,
      epochs: 2,
      recurrentEpochs: 4,
    }
  - { name: SFT-BERT+Bi-LSTM, table: Table 6, model: bert-bilstm, epochs: 2, recurrentEpochs: 4 }
opinion:
  data: english/covid-tweets-us-2020/*.csv.gz
  series: english/covid-cases/us.csv
  sample: 4000
