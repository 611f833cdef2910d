// Every Kafka request that Sluice sends, at the one version that it uses. `versions.ts` checks a broker against this list.

export {
  createTopicsV7,
  deleteRecordsV2,
  deleteTopicsV6,
  describeConfigsV4,
  describeGroupsV5,
  fetchV12,
  findCoordinatorV4,
  heartbeatV4,
  incrementalAlterConfigsV1,
  initProducerIdV4,
  joinGroupV9,
  leaveGroupV5,
  listOffsetsV7,
  metadataV12,
  offsetCommitV8,
  produceV9,
  syncGroupV5,
} from '@platformatic/kafka/apis';
