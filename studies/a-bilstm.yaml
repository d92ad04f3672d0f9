# yaml-language-server: $schema=study.schema.json
# Data, under --data-dir: english/litcovid, abstracts from LitCovid (US National Library of Medicine) with the seven
# topics of BioCreative VII, as cleaned in github.com/Nid989/CUNI-NU-Biocreative-Track5. The paper has eight topics.
name: A-BiLSTM
about: The attention BiLSTM, its five inputs and its baselines, on LitCovid abstracts with several topics each.
data:
  train: english/litcovid/cleaned-train.csv.gz
  test: english/litcovid/cleaned-test.csv.gz
  textColumn: abstract
  labelColumn: labels
  multiLabel: true
metric: microF1
classifiers:
  - model: a-bilstm
    grid:
      input: [vectors, words, tfidf, 2-gram, 3-gram]
  - model: [lstm, bilstm, cnn]
    embeddings: [word2vec]
  - model: [svm, logistic]
  - model: [hf:dmis-lab/biobert-base-cased-v1.2, hf:allenai/longformer-base-4096]
    epochs: 3
