citation:
  title: Classification of ECG signals using CNN models
  authors: ["Chettaoui, Hnia", "Mouaddeb, Rabeb", "Moulahi, Tarek", "Bennaji, Najoua"]
  year: 2024
  venue: Research Square (preprint)
  doi: 10.21203/rs.3.rs-5310626/v1
protocols:
  - {dataset: mitbih, split: beatwise, train_share: 0.8}
  - {dataset: heartbeat_csv, split: provided}
assumed_splits: [mitbih]
states_sizes: false
not_comparable: >-
  The paper does not say how it takes an AUC over five classes, and its Eq. 1.5 defines another quantity. Ours is the
  macro average; the order of the settings is judged as a comparison.
claims:
  - metric: accuracy
    value: 0.9851
    where: Table 12
    headline: true
    because: The paper's figure is the mean of ten models, which range from 98.41% to 98.65% (Table 5).
  - {metric: accuracy, value: 0.9851, where: Table 12, dataset: heartbeat_csv, headline: true}
  - {metric: accuracy, value: 0.9823, where: Table 6}
  - metric: accuracy
    value: 0.995
    where: Abstract
    comparable: false
    because: >-
      The abstract gives 0.995 and 0.996 for two models "on training and test datasets", and does not say which belongs
      to which.
  - metric: accuracy
    value: 0.9966
    where: Section 4.3
    comparable: false
    because: Section 4.3 gives the two models each other's figures from Table 12. This one is judged as WaveNet's.
  - metric: accuracy
    value: 0.99
    where: Conclusion
    comparable: false
    because: The conclusion does not say which of the two models this is, or on which beats.
  - metric: ppv
    value: 0.9818
    where: Table 6
    average: weighted
    because: >-
      The paper names no kind of average. Table 8's F1 figures, weighted by support, come to this same figure, and
      unweighted to 0.90.
  - {metric: f1, value: 0.9913, where: Table 8, label: "N"}
  - {metric: f1, value: 0.8151, where: Table 8, label: S}
  - {metric: f1, value: 0.9476, where: Table 8, label: V}
  - {metric: f1, value: 0.7638, where: Table 8, label: F}
  - {metric: f1, value: 0.9850, where: Table 8, label: Q}
  - {metric: accuracy, value: 0.9831, where: Table 6, measured_on: validation}
  - {metric: ppv, value: 0.9828, where: Table 6, average: weighted, measured_on: validation}
  - {metric: f1, value: 0.9911, where: Table 7, label: "N", measured_on: validation}
  - {metric: f1, value: 0.8390, where: Table 7, label: S, measured_on: validation}
  - {metric: f1, value: 0.9483, where: Table 7, label: V, measured_on: validation}
  - {metric: f1, value: 0.8068, where: Table 7, label: F, measured_on: validation}
  - {metric: f1, value: 0.9865, where: Table 7, label: Q, measured_on: validation}
  - {metric: auc, value: 0.9995, where: Table 2, variant: lr_2e-3, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9971, where: Table 2, variant: lr_2e-3, measured_on: validation, comparable: false}
  - {metric: auc, value: 0.9998, where: Table 2, setting: rate 0.001, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9980, where: Table 2, setting: rate 0.001, measured_on: validation, comparable: false}
  - {metric: auc, value: 0.9997, where: Table 2, variant: lr_1e-4, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9976, where: Table 2, variant: lr_1e-4, measured_on: validation, comparable: false}
  - {metric: auc, value: 0.9997, where: Table 3, setting: ReLU, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9984, where: Table 3, setting: ReLU, measured_on: validation, comparable: false}
  - {metric: auc, value: 0.9994, where: Table 3, variant: elu, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9975, where: Table 3, variant: elu, measured_on: validation, comparable: false}
  - {metric: auc, value: 0.9986, where: Table 3, variant: tanh, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9975, where: Table 3, variant: tanh, measured_on: validation, comparable: false}
  - {metric: auc, value: 0.9995, where: Table 4, variant: rmsprop, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9993, where: Table 4, variant: rmsprop, measured_on: validation, comparable: false}
  - {metric: auc, value: 0.9990, where: Table 4, variant: sgd, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9980, where: Table 4, variant: sgd, measured_on: validation, comparable: false}
  - {metric: auc, value: 0.9998, where: Table 4, setting: Adam, measured_on: training, comparable: false}
  - {metric: auc, value: 0.9997, where: Table 4, setting: Adam, measured_on: validation, comparable: false}
comparisons:
  - says: A rate of 0.001 beats 0.002
    worse: lr_2e-3
    where: Table 2
    because: The table ranks by an AUC of unstated kind; we compare accuracy.
  - says: A rate of 0.001 beats 0.0001
    worse: lr_1e-4
    where: Table 2
    because: The table ranks by an AUC of unstated kind; we compare accuracy. Our short training favours the higher rate.
  - says: ReLU beats ELU
    worse: elu
    where: Table 3
    because: The table ranks by an AUC of unstated kind; we compare accuracy.
  - says: ReLU beats tanh
    worse: tanh
    where: Table 3
    because: The table ranks by an AUC of unstated kind; we compare accuracy.
  - says: Adam beats RMSprop
    worse: rmsprop
    where: Table 4
    because: The table ranks by an AUC of unstated kind; we compare accuracy.
  - says: Adam beats SGD
    worse: sgd
    where: Table 4
    because: The table ranks by an AUC of unstated kind; we compare accuracy. SGD's rate is ours.
assumptions:
  - >-
    The text gives no layer sizes. The network is a convolution, five residual blocks of two convolutions (kernel 5,
    with batch normalisation), each followed by max pooling, and a hidden dense layer of 64. The convolutions have 32
    channels, or 64 in the variant `large`.
  - >-
    Section 3.2.1 says that residual blocks often have a bottleneck (1x1, 3x3 and 1x1 convolutions) and names ResNet-50
    to ResNet-152 as typical. It does not say that its own model is one of those, and our blocks have no bottleneck.
  - >-
    The headline is a mean of ten trained models, not an ensemble of them. Ours is a mean over seeds.
  - The learning rate is 0.001, which has the best validation loss and AUC in Table 2; ReLU and Adam win Tables 3 and 4.
  - >-
    The classes are the five AAMI classes of the CSV files, in the order of Tables 7 and 8. Section 3.1 lists other names, and
    section 3 also speaks of normal against abnormal.
  - >-
    Adam's rate rises to 0.001 over the first tenth of training and then falls to 0 along a cosine. Batches hold 128
    beats; there are no class weights and no resampling. The paper states no batch size or number of epochs.
  - In the comparison of optimisers, RMSprop keeps Adam's rate, and SGD has rate 0.01 and momentum 0.9.
  - >-
    The paper's validation set served to choose the settings that we take from it, so we train on all the training
    beats and keep the last epoch.
deviations:
  - >-
    The paper uses the "ECG Heartbeat Categorization" CSV files, whose rows name no record. On `mitbih` we cut the beats
    again from all 48 records as Kachuee et al. 2018 describe, at the annotated positions, and draw our own stratified
    80/20 split. On `heartbeat_csv` the files' rows and split are used as they are.
  - >-
    Rows of the files that we examined mostly span [0, 1] one by one, and end about a fifth of an interval after the
    next beat, where the description scales and measures 10 s windows. The variant `cut_by_beat` cuts beats that way.
