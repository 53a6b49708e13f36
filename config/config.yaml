# The real studies. Any other config file is laid over this one; README.md describes every key.

mirrors: [resources/mirror, ../shared/data]

studies:
  jnlpba:
    kind: combination
    paper: si2005
    corpus: JNLPBA
    development_documents: odd
    training: source:jnlpba/Genia4ERtask2.iob2
    test: source:jnlpba/Genia4EReval2.iob2
    subsets:
      - source:jnlpba/subsets/1978-1989.lst
      - source:jnlpba/subsets/1990-1999.lst
      - source:jnlpba/subsets/2000-2001.lst
      - source:jnlpba/subsets/S1998-2001.lst
    pools:
      public:
        about: Eight outputs from public repositories.
        outputs:
          - source:jnlpba-systems/gimli.iob2
          - source:jnlpba-systems/neural_svm.txt
          - source:jnlpba-systems/gram_cnn.txt
          - source:jnlpba-systems/bilstm_crf.txt
          - source:jnlpba-systems/crf_a.txt
          - source:jnlpba-systems/fasttext.iob2
          - source:jnlpba-systems/crf_b.txt
          - source:jnlpba-systems/er.txt
      trained:
        about: Eight taggers that the workflow trains. crf-document is the default of nerblend train.
        taggers:
          [hmm, memm, svm, crf-basic, crf-perceptron, crf-aggressive, crf-backward, crf-document]
      baseline:
        taggers: [dictionary]
    sizes: [5, 10, 15, 20, 50, 100]
    splits: 5
    seed: 2005
    every_type: true
    tie_order: [protein, DNA, RNA, cell_type, cell_line]
    parser: {shards: 4}
    ablate: true

  genes-human:
    kind: genes
    paper: vlachos2007
    lists: ["source:ncbi/gene2pubmed_db.rda"]
    names: ["source:ncbi/Homo_sapiens.gene_info.gz"]
    source: NCBI gene2pubmed and gene_info
    abstracts:
      - source:abstracts/BioRED_Test.PubTator
      - source:abstracts/BioRED_TrainDev.PubTator
      - source:abstracts/DrugProt_Test.PubTator
      - source:abstracts/GNormPlus_Test.PubTator
      - source:abstracts/GNormPlus_Train.PubTator
      - source:abstracts/NCBIdisease_Test.PubTator
      - source:abstracts/NCBIdisease_TrainDev.PubTator
      - source:abstracts/NLMgene_Train.PubTator
      - source:abstracts/PMtask_TestSet.xml
      - source:abstracts/PMtask_Triage_TrainingSet.xml
      - source:abstracts/tmVar3_Test.PubTator
      - source:abstracts/tmVar3_Train.PubTator
    gold:
      abstracts:
        files: ["source:abstracts/GNormPlus_Test.PubTator"]
        types: [Gene]
        related: [FamilyName, DomainMotif]
        source: GNormPlus test set
      papers:
        files: ["source:cellfinder"]
        types: [GeneProtein]
        development: [15971941, 16316465, 16623949]
        source: CellFinder
      bc2gm:
        files: [{path: "source:bc2gm/test/GENE.eval", text: "source:bc2gm/test/test.in"}]
        source: BC2GM test set
    parser: {shards: 4}
    ablate: true

  genes-fly:
    kind: genes
    paper: vlachos2007
    lists: ["source:flybase/gene_association.fb.gz"]
    names:
      - source:flybase/gene_association.fb.gz
      - source:ncbi/Drosophila_melanogaster.gene_info.gz
    source: FlyBase GO annotations and NCBI gene_info
    pubmed: {mirrored: pubmed/fly_abstracts.PubTator}
    gold:
      abstracts:
        files:
          - source:abstracts/NLMgene_Train.PubTator
          - source:abstracts/GNormPlus_Test.PubTator
        types: [Gene]
        related: [FamilyName, DomainMotif]
        documents: [11698403, 17612403, 18719403, 20059956, 20100334, 21238926, 22876196,
                    25203209, 25307481, 27737911, 27914199, 28350299, 28581519, 30730884]
        source: fly articles of NLM-Gene and GNormPlus
    parser: {shards: 4}  # without a mirror, there are up to 13,171 abstracts to parse
