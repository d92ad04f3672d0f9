# yaml-language-server: $schema=study.schema.json
# Data, under --data-dir:
#   english/wnut2020: WNUT-2020 Task 2, informative Covid tweets (Nguyen and others, 2020).
#   english/covid-tweets-us-2020: dated tweets, from github.com/matiullah23/COVID_sentiment_analysis.
# For the paper's polarity, add TextBlob's en-sentiment.xml as opinion.lexicon.
name: MVEDL, reduced
about: The paper's vote with frozen lower layers and no grid. BERT and DistilBERT stand in for CT-BERT and BERTweet.
data:
  train: english/wnut2020/train.tsv
  valid: english/wnut2020/valid.tsv
  test: english/wnut2020/test.tsv
normalize: tweet
metric: accuracy
classifiers:
  - <<: &short { maxLength: 143, epochs: 2, learningRate: 1.0e-4 }
    name: RoBERTa
    model: hf:FacebookAI/roberta-base
    freeze: 8
  - { <<: *short, name: BERT, model: hf:google-bert/bert-base-uncased, freeze: 8 }
  - { <<: *short, name: DistilBERT, model: hf:distilbert/distilbert-base-uncased, freeze: 3 }
  - { model: cnn, embeddingEpochs: 10 }
ensembles:
  - name: MVEDL
    members: [RoBERTa, BERT, DistilBERT]
    rule: [majority, average, product, min, max]
explain: 1
opinion:
  data: english/covid-tweets-us-2020/*.csv.gz
  role: filter
  sample: 1500
