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
claims:
  - metric: accuracy
    value: 0.9966
    where: Table 12
    headline: true
    read_as: training
    because: >-
      Table 12 sets it beside other papers' results, but section 4.2 gives this same figure as the training accuracy,
      with 98.52% in validation. We read it as the training figure. At a rate of 0.001 the same network reaches it, so
      the shortfall at the paper's 0.0003 most likely lies in our short training.
  - {metric: accuracy, value: 0.9966, where: Table 12, dataset: heartbeat_csv, headline: true, read_as: training}
  - metric: accuracy
    value: 0.996
    where: Abstract
    comparable: false
    because: >-
      The abstract gives 0.995 and 0.996 for two models "on training and test datasets", and does not say which belongs
      to which.
  - metric: accuracy
    value: 0.9851
    where: Section 4.3
    comparable: false
    because: Section 4.3 gives the two models each other's figures from Table 12. This one is judged as ResNet's.
  - metric: f1
    value: 0.9047
    where: Section 4.2
    average: macro
    because: >-
      The paper names no kind of average. One weighted by support would lie near its accuracy of 98.5%, so we take the
      macro one.
  - metric: accuracy
    value: 0.9966
    where: Tables 9-11
    measured_on: training
    because: At a rate of 0.001 the same network reaches it, so the shortfall most likely lies in our short training.
  - {metric: accuracy, value: 0.9852, where: Tables 9-11, measured_on: validation}
  - {metric: accuracy, value: 0.9745, where: Table 9, variant: lr_1e-2, measured_on: training}
  - {metric: accuracy, value: 0.9763, where: Table 9, variant: lr_1e-2, measured_on: validation}
  - {metric: accuracy, value: 0.9971, where: Table 9, variant: lr_1e-3, measured_on: training}
  - {metric: accuracy, value: 0.9843, where: Table 9, variant: lr_1e-3, measured_on: validation}
  - {metric: accuracy, value: 0.9922, where: Table 10, variant: elu, measured_on: training}
  - {metric: accuracy, value: 0.9849, where: Table 10, variant: elu, measured_on: validation}
  - {metric: accuracy, value: 0.9891, where: Table 10, variant: tanh, measured_on: training}
  - {metric: accuracy, value: 0.9847, where: Table 10, variant: tanh, measured_on: validation}
  - {metric: accuracy, value: 0.9910, where: Table 11, variant: rmsprop, measured_on: training}
  - {metric: accuracy, value: 0.9835, where: Table 11, variant: rmsprop, measured_on: validation}
  - {metric: accuracy, value: 0.9915, where: Table 11, variant: sgd, measured_on: training}
  - {metric: accuracy, value: 0.9841, where: Table 11, variant: sgd, measured_on: validation}
comparisons:
  - says: A rate of 0.0003 beats 0.01
    worse: lr_1e-2
    where: Table 9
    because: Our training is short and lowers the rate to 0, which favours a higher one. The paper states no schedule.
  - says: A rate of 0.0003 beats 0.001
    worse: lr_1e-3
    where: Table 9
    because: Our training is short and lowers the rate to 0, which favours a higher one. The paper states no schedule.
  - {says: ReLU beats ELU, worse: elu, where: Table 10}
  - {says: ReLU beats tanh, worse: tanh, where: Table 10}
  - {says: Adam beats RMSprop, worse: rmsprop, where: Table 11}
  - says: Adam beats SGD
    worse: sgd
    where: Table 11
    because: SGD's rate is ours.
  - says: WaveNet beats ResNet
    worse_method: resnet
    where: Section 4.3; Table 12
    because: >-
      Table 12's lead is that of a training figure; in validation the paper has WaveNet at 98.52% and ResNet at 98.31%.
      Neither network's size is stated, and the outcome may turn on ours: at a rate of 0.001, WaveNet closes most of
      the gap.
assumptions:
  - The columns headed AUC in Tables 9-11 hold accuracies, as the text of section 4.2 calls them.
  - >-
    The text gives no layer sizes. The network is a causal convolution with stride 2, then six gated causal layers with
    kernel 3 and dilations 1 to 32, whose summed skip outputs are max-pooled and feed a hidden dense layer of 128. Batch
    normalisation follows the first convolution and the pooling. There are 32 channels, or 64 in the variant `large`.
  - The activation that Table 10 compares is the one after the gated layers; the gates are always tanh times sigmoid.
  - >-
    The classes are the five AAMI classes of the CSV files, in the order of Tables 7 and 8. Section 3.1 lists other names, and
    section 3 also speaks of normal against abnormal.
  - >-
    Adam's rate rises to the paper's 0.0003 over the first tenth of training and then falls to 0 along a cosine. Batches hold 128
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
