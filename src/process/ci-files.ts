/** Where the CI systems that are no part of a forge read what to run, with the repository's secrets. */
export const OTHER_CI_FILES = `.woodpecker/** .woodpecker.y*ml .drone.y*ml .drone.star .drone.jsonnet .circleci/**
  .buildkite/** .travis.yml azure-pipelines*.y*ml .azure-pipelines/** bitbucket-pipelines.yml **/Jenkinsfile
  appveyor.yml .appveyor.yml .cirrus.yml .cirrus.star .semaphore/** .teamcity/** .tekton/** cloudbuild.y*ml
  buildspec.y*ml`.split(/\s+/);
