from nerblend.combiners.base import Combiner


class Agreement(Combiner):
    def predict(self, corpus, outputs):
        first, second, *_ = self.in_order(outputs)
        return first.take(first.found_in(second)).flat()
