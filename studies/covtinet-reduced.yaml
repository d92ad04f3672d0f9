# yaml-language-server: $schema=study.schema.json
# Data, under --data-dir:
#   bengali/covid-news: Daily Inqilab articles, labelled by a rule. It stands in for the paper's BCovC, which is not
#     public; `covtinet corpus` can build such a set. Its corpus leaves out the validation and test articles.
#   bengali/word-analogy: github.com/Mousumi44/Word-Analogy-Bangla (Akter, Sarkar and Karmaker Santu 2023), in place of
#     the paper's scored pairs.
name: CovTiNet, reduced
about: Every kind of model in the CovTiNet paper, with less data, narrower vectors and fewer epochs.
data:
  train: bengali/covid-news/train.csv
  valid: bengali/covid-news/valid.csv
  test: bengali/covid-news/test.csv
  limit: { train: 800 }
normalize: bclean
metric: accuracy
embeddings:
  corpus: bengali/covid-news/corpus.txt.gz
  models:
    - method: [glove, fasttext, word2vec]
      minCount: 5
      stopWords: true
      window: 12
      epochs: 3
      grid:
        dim: [50, 100]
  select:
    analogies: bengali/word-analogy/*[^E].txt # all but LICENSE.txt
    fusions: [average, concat, pca]
    keepFused: 1
classifiers:
  - <<: &short { stopWords: true, maxLength: 128, epochs: 6 }
    model: &networks [cnn, acnn, dcnn, vdcnn, lstm, bilstm]
    vectors: best
  - <<: *short
    model: *networks
    vectors: best-fused
    positionEncoding: true
    attention: true
  - <<: *short
    name: CovTiNet
    model: covtinet
    vectors: [glove, fasttext]
    grid:
      fusion: [average, concat, pca]
  - <<: *short
    name: CovTiNet without position
    model: covtinet
    vectors: [glove, fasttext]
    positionEncoding: false
    table: CovTiNet
    grid:
      attention: [true, false]
  - name: mBERT
    model: hf:google-bert/bert-base-multilingual-cased
    maxLength: 96
    freeze: 8
    learningRate: 1.0e-4
    epochs: 3
