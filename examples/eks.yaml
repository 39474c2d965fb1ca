# Amazon EKS. It needs the stored credential `eks`, two IAM roles and two subnets.
apiVersion: kubewright/v1
kind: Cluster
metadata:
  name: demo
spec:
  distribution: eks
  eks:
    credential: eks
    region: eu-west-1
    roleArn: arn:aws:iam::123456789012:role/cluster
    nodeRoleArn: arn:aws:iam::123456789012:role/node
    subnets: [subnet-0aaaaaaaaaaaaaaaa, subnet-0bbbbbbbbbbbbbbbb]
  pools:
    - name: apps
      role: worker
      eks: {instanceTypes: [t3.medium], desired: 2}
      template: {labels: {tier: web}}
