# yaml-language-server: $schema=study.schema.json
# Data, under --data-dir:
#   english/wnut2020: WNUT-2020 Task 2, informative Covid tweets (Nguyen and others, 2020).
#   english/covid-tweets-us-2020: dated tweets, from github.com/matiullah23/COVID_sentiment_analysis.
# For the paper's polarity, add TextBlob's en-sentiment.xml as opinion.lexicon.
name: MVEDL
about: A vote of RoBERTa, BERTweet and CT-BERT, each at its best batch size and learning rate on validation data.
data:
  train: english/wnut2020/train.tsv
  valid: english/wnut2020/valid.tsv
  test: english/wnut2020/test.tsv
normalize: tweet
metric: accuracy
classifiers:
  - name: RoBERTa
    model: hf:FacebookAI/roberta-base
    maxLength: 143
    grid: &grid
      batchSize: [8, 16, 32]
      learningRate: &rates [1.0e-5, 2.0e-5, 3.0e-5, 4.0e-5, 5.0e-5]
  - name: BERTweet
    model: hf:vinai/bertweet-base
    grid: *grid
  - name: CT-BERT
    model: hf:digitalepidemiologylab/covid-twitter-bert
    maxLength: 143
    grid:
      batchSize: [8, 16]
      learningRate: *rates
  - model: [cnn, hf:google-bert/bert-base-uncased, hf:distilbert/distilbert-base-uncased]
    maxLength: 143
ensembles:
  - name: MVEDL
    members: [RoBERTa, BERTweet, CT-BERT]
    rule: [majority, average, product, min, max]
opinion:
  data: english/covid-tweets-us-2020/*.csv.gz
  role: filter
