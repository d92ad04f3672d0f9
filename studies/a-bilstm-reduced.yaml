# yaml-language-server: $schema=study.schema.json
# Data, under --data-dir: english/litcovid, abstracts from LitCovid (US National Library of Medicine) with the seven
# topics of BioCreative VII, as cleaned in github.com/Nid989/CUNI-NU-Biocreative-Track5. The paper has eight topics.
name: A-BiLSTM, reduced
about: The attention BiLSTM, its five inputs and its baselines, on 4,000 abstracts. DistilBERT stands in for BioBERT and Longformer.
data:
  train: english/litcovid/cleaned-train.csv.gz
  test: english/litcovid/cleaned-test.csv.gz
  textColumn: abstract
  labelColumn: labels
  multiLabel: true
  limit: { train: 4000, valid: 500, test: 1000 }
metric: microF1
classifiers:
  - model: a-bilstm
    epochs: 8
    maxLength: 160
    grid:
      input: [vectors, words, tfidf, 2-gram, 3-gram]
  - model: [lstm, bilstm, cnn]
    embeddings: [word2vec]
    epochs: 8
    maxLength: 160
  - model: [svm, logistic]
  - model: hf:distilbert/distilbert-base-uncased
    maxLength: 96
    freeze: 4
    learningRate: 1.0e-4
    epochs: 2
