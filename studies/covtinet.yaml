# yaml-language-server: $schema=study.schema.json
# Data, under --data-dir:
#   bengali/covid-news: Daily Inqilab articles, labelled by a rule. It stands in for the paper's BCovC, which is not
#     public; `covtinet corpus` can build such a set. Its corpus leaves out the validation and test articles.
#   bengali/word-analogy: github.com/Mousumi44/Word-Analogy-Bangla (Akter, Sarkar and Karmaker Santu 2023), in place of
#     the paper's scored pairs.
name: CovTiNet
about: The grid of Hossain, Hoque, Siddique and Sarker (2023), on Bengali news labelled by a rule.
data:
  train: bengali/covid-news/train.csv
  valid: bengali/covid-news/valid.csv
  test: bengali/covid-news/test.csv
normalize: bclean
metric: accuracy
embeddings:
  corpus: bengali/covid-news/corpus.txt.gz
  models:
    - method: [glove, fasttext, word2vec]
      minCount: 2
      stopWords: true
      grid:
        dim: [200, 250, 300]
        window: [12, 13]
  select:
    analogies: bengali/word-analogy/*[^E].txt # all but LICENSE.txt
    fusions: [average, concat, pca]
    keepFused: 3
classifiers:
  - model: &networks [cnn, acnn, dcnn, vdcnn, lstm, bilstm]
    vectors: best
    stopWords: true
  # The acnn over the average of GloVe and fastText is CovTiNet.
  - model: *networks
    vectors: best-fused
    stopWords: true
    positionEncoding: true
    attention: true
  - model:
      - hf:google-bert/bert-base-multilingual-cased
      - hf:distilbert/distilbert-base-multilingual-cased
      - hf:ai4bharat/indic-bert
      - hf:monsoon-nlp/bangla-electra
    maxLength: 256
    epochs: 3
